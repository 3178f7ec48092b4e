"""Role priors: how often training captions show a subject-verb-object triad (Lovering and Pavlick, 2023)."""
