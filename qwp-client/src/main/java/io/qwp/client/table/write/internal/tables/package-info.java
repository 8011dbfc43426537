/** Finds, creates and checks the tables that rows are written to. */
@NullMarked
package io.qwp.client.table.write.internal.tables;

import org.jspecify.annotations.NullMarked;
