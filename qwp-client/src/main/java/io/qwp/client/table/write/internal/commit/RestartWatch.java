package io.qwp.client.table.write.internal.commit;

import io.qwp.client.table.write.internal.ledger.Database;
import io.qwp.client.table.write.internal.ledger.ServerClock;
import io.qwp.client.table.write.internal.link.TryAgainException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Notices when the server has restarted or failed over, and so may have lost recent commits. */
final class RestartWatch {
  private final Database database;
  private @Nullable ServerClock last;
  private int restarts;

  RestartWatch(Database database) {
    this.database = database;
  }

  /** Reads the server's clock, or throws if the server has restarted since the last reading. */
  ServerClock read() {
    ServerClock now = database.clock();
    boolean restarted = last != null && now.restartedSince(last);
    last = now;
    if (restarted) {
      restarts++;
      throw new TryAgainException("the server has restarted");
    }
    return now;
  }

  /** The latest reading. */
  ServerClock last() {
    return Objects.requireNonNull(last);
  }

  int restarts() {
    return restarts;
  }
}
