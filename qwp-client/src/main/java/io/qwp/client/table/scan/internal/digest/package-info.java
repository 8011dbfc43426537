/**
 * Compact records of the rows that a continuous read has delivered. Nothing here queries the
 * server.
 */
@NullMarked
package io.qwp.client.table.scan.internal.digest;

import org.jspecify.annotations.NullMarked;
