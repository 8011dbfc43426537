/**
 * What a user of the connectors implements or chooses for a write: serializers, table selectors and
 * the handling of bad rows.
 */
@NullMarked
package io.qwp.client.table.write;

import org.jspecify.annotations.NullMarked;
