package io.qwp.flink.sink;

import org.apache.flink.annotation.PublicEvolving;

/** What becomes of a changelog's deletes and retractions. QuestDB cannot delete rows. */
@PublicEvolving
public enum Deletes {
  /** A plan with deletes is refused, and a delete that comes all the same fails the job. */
  FAIL,
  /** The key keeps its last value. */
  IGNORE,
  /** The key's row is replaced by one whose tombstone column is true. */
  TOMBSTONE
}
