/** The cursor interface, and the cursor that reads a bounded range and resumes after a failure. */
@NullMarked
package io.qwp.client.table.scan.internal.cursor;

import org.jspecify.annotations.NullMarked;
