/** The units in which a number can give a time. */
@NullMarked
package io.qwp.client.table.value;

import org.jspecify.annotations.NullMarked;
