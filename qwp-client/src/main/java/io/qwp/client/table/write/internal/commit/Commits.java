package io.qwp.client.table.write.internal.commit;

import io.qwp.client.table.write.internal.log.LogManifest;

/** Commits a writer's logs in order, and retries during an outage until the commit timeout. */
public interface Commits {
  /** Returns once the server has acknowledged every row that is not bad. */
  void commit(LogManifest log);
}
