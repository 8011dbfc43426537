/** Quoting of names and literals in the SQL that the connectors send. */
@NullMarked
package io.qwp.client.table.internal;

import org.jspecify.annotations.NullMarked;
