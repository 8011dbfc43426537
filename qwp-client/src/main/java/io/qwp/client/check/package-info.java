/**
 * A command-line program that checks a real server against what the client and the connectors
 * assume.
 */
@NullMarked
package io.qwp.client.check;

import org.jspecify.annotations.NullMarked;
