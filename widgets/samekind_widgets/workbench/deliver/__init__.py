"""The step Deliver: what the files will hold, the choices that shape them, and the downloads."""
