package io.qwp.client.journal.internal;

import java.io.IOException;

/** Work on the journal's files. */
@FunctionalInterface
interface DiskAction {
  void run() throws IOException;
}
