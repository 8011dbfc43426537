/** The settings with which a connector follows a table. */
@NullMarked
package io.qwp.client.table.scan;

import org.jspecify.annotations.NullMarked;
