"""The style and the drawing steps that figures share."""
