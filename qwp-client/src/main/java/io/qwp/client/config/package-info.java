/** The connect string: its keys, and the parsed configuration that all clients take. */
@NullMarked
package io.qwp.client.config;

import org.jspecify.annotations.NullMarked;
