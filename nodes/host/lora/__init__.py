"""LoRAs that are added to each layer's output under a mask, and never merged into its weights."""
