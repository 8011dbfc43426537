/** What a continuous read remembers of the rows that it has delivered. It talks to no server. */
@NullMarked
package io.qwp.client.table.scan.internal.digest;

import org.jspecify.annotations.NullMarked;
