/** Reads: runs SQL and streams result batches. */
@NullMarked
package io.qwp.server.egress;

import org.jspecify.annotations.NullMarked;
