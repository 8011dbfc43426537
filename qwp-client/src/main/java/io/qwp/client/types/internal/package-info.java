/** Access to the fields of records and POJOs, for the client and the connectors alike. */
@NullMarked
package io.qwp.client.types.internal;

import org.jspecify.annotations.NullMarked;
