package io.qwp.flink.sink;

import org.apache.flink.annotation.PublicEvolving;

/** What becomes of a value that QuestDB cannot hold exactly, such as NaN or a NULL BOOLEAN. */
@PublicEvolving
public enum LossyValues {
  /** Its row is a bad row. */
  REJECT,
  /** The nearest value that QuestDB can hold is stored. */
  ALLOW
}
