"""Keyword-free events: online clustering and its features (Alsaedi, Burnap and Rana 2016).

That is "the paper" here. A formula or constant that names no source is ours.
"""
