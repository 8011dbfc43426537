package io.qwp.flink.sink;

import org.apache.flink.annotation.PublicEvolving;

/** How the changes to a primary key are stored. */
@PublicEvolving
public enum Changelog {
  /** Each change replaces the key's row. */
  UPSERT,
  /**
   * Each change is appended, deletes included, with its kind in {@code change_kind} and its time in
   * {@code change_time}. The latest row of a key is its current state.
   */
  HISTORY
}
