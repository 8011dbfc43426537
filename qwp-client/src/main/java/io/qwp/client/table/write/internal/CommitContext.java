package io.qwp.client.table.write.internal;

import io.qwp.client.table.write.WriteListener;
import io.qwp.client.table.write.WriteSpec;

/** What the parts of one committer share. */
record CommitContext(
    WriteSpec<?> spec,
    ServerLink link,
    RestartWatch clock,
    BadRows badRows,
    WriteListener listener) {}
