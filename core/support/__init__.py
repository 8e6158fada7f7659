"""Errors, options, devices and pretrained files: what every other layer leans on."""
