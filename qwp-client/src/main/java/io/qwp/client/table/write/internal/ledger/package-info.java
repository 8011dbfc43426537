/** The ledger of commits, and the other questions that the commit protocol asks the database. */
@NullMarked
package io.qwp.client.table.write.internal.ledger;

import org.jspecify.annotations.NullMarked;
