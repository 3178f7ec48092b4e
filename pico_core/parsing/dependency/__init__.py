"""The paper's engine: Stanza's Universal Dependencies trees."""
