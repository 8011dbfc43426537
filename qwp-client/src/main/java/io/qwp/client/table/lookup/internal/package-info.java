/** Point-in-time lookups: each key's newest row at or before a given time. */
@NullMarked
package io.qwp.client.table.lookup.internal;

import org.jspecify.annotations.NullMarked;
