"""Reads and writes QuestDB tables over QWP, through the Java connector.

Building a pipeline starts the jar in this package, so it needs Java 17 or newer on the PATH.
"""

from beam_io_qwp._transforms import ReadFromQuestDB, WriteToQuestDB

__all__ = ["ReadFromQuestDB", "WriteToQuestDB"]
