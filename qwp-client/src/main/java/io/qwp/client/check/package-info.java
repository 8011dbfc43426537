/** The program that tries, on a real server, what the client and the connectors assume of it. */
@NullMarked
package io.qwp.client.check;

import org.jspecify.annotations.NullMarked;
