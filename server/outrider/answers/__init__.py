"""Answers as data: `question.py` reads free text as an intent, and `dispatch.py` answers one."""
