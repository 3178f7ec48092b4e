"""The role tools' files, counting and negative."""
