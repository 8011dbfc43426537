package io.qwp.client.table.write.internal.commit;

import io.qwp.client.table.write.internal.encode.BadRows;
import io.qwp.client.table.write.internal.link.ServerLink;
import io.qwp.client.table.write.internal.spec.WriteListener;
import io.qwp.client.table.write.internal.spec.WriteSpec;

/** What the parts of one committer share. */
record CommitContext(
    WriteSpec<?> spec,
    ServerLink link,
    RestartWatch clock,
    BadRows badRows,
    WriteListener listener) {}
