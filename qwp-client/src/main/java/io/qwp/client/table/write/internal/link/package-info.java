/** A subtask's connections to the server, and the transactions that are open on them. */
@NullMarked
package io.qwp.client.table.write.internal.link;

import org.jspecify.annotations.NullMarked;
