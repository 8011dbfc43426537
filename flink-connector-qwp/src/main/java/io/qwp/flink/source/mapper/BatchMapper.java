package io.qwp.flink.source.mapper;

import io.qwp.client.codec.ResultBatch;
import java.io.Serializable;
import java.util.function.IntFunction;
import org.apache.flink.annotation.PublicEvolving;

/**
 * Makes records from column views. Columns are looked up once for many rows:
 *
 * <pre>{@code
 * batch -> {
 *   ColumnView price = batch.column("price");
 *   return row -> price.getDouble(row);
 * }
 * }</pre>
 *
 * <p>Each subtask has its own copy, and calls it from its task thread.
 */
@PublicEvolving
@FunctionalInterface
public interface BatchMapper<T> extends Serializable {

  /**
   * Returns the function from a row's index to its record. It is used until the next call. The
   * batch's memory is reused after that, so a record must not keep a view.
   */
  IntFunction<T> forBatch(ResultBatch batch);
}
