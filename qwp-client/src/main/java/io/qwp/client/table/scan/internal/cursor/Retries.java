package io.qwp.client.table.scan.internal.cursor;

import io.qwp.client.egress.QueryException;
import io.qwp.client.error.QwpException;
import io.qwp.client.internal.concurrent.Backoff;
import io.qwp.client.table.scan.internal.query.Relation;
import io.qwp.client.table.scan.internal.query.ScanException;
import io.qwp.client.table.schema.internal.TableNotFoundException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides whether a read goes on after a failure. Any progress renews its patience. */
public final class Retries {
  private static final Logger LOG = LoggerFactory.getLogger(Retries.class);

  private final Relation relation;
  private final ScanListener listener;

  /** About a minute of failed connects, or ten of timeouts. */
  private final Backoff backoff = new Backoff(10, 2_000, 60, 600_000);

  public Retries(Relation relation, ScanListener listener) {
    this.relation = relation;
    this.listener = listener;
  }

  public void onProgress() {
    backoff.reset();
  }

  /** Returns after a pause if the failure is worth another try, and throws it otherwise. */
  public void onFailure(QwpException failure) {
    if (!QueryException.isTransient(failure)) {
      throw explained(failure);
    }
    if (!backoff.pause()) {
      throw new QwpException(
          "Reading %s keeps failing without progress: %s".formatted(relation, failure.getMessage()),
          failure);
    }
    LOG.info("Resuming the read of {} after: {}", relation, failure.getMessage());
    listener.onResume();
  }

  /** The server's words name neither the table nor the way on. */
  private QwpException explained(QwpException failure) {
    String text = failure instanceof QueryException query ? query.serverMessage() : "";
    if (text.contains("Invalid column")) {
      return new ScanException(
          ("The read of %s needs a column that is not there: %s. If it was dropped or renamed, declare"
                  + " the columns as they are now and submit the job again. It may restore its last checkpoint.")
              .formatted(relation, text));
    }
    // Another table may be about to take its name, so a restart is worth trying.
    return relation.kind() == Relation.Kind.STORED
            && text.contains("table does not exist [table=" + relation.name() + "]")
        ? new TableNotFoundException(relation.name())
        : failure;
  }
}
