package io.qwp.beam.internal.read;

import java.util.List;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.DoFn;
import org.jspecify.annotations.Nullable;

/** A DoFn that reads. It connects at its first element, and stays connected until teardown. */
abstract class ScanFn<InputT, OutputT> extends DoFn<InputT, OutputT> {
  private static final long serialVersionUID = 1L;

  final ReadSettings settings;
  final Schema schema;

  private transient @Nullable ScanSession session;

  ScanFn(ReadSettings settings, Schema schema) {
    this.settings = settings;
    this.schema = schema;
  }

  final ScanSession session() {
    return session(List.of());
  }

  /** The first binds that it is given tell the server the types of the query's parameters. */
  final ScanSession session(List<Object> binds) {
    if (session == null) {
      session = new ScanSession(settings, schema, binds);
    }
    return session;
  }

  /** A guess at the size of so many rows, by which a runner weighs its work. */
  final double bytesOf(double rows) {
    return rows * Long.BYTES * Math.max(1, schema.getFieldCount());
  }

  @Teardown
  public void tearDown() {
    if (session != null) {
      session.close();
    }
  }
}
