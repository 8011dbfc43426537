/** The connect string: one table of keys, and the parsed form that every part reads. */
@NullMarked
package io.qwp.client.config;

import org.jspecify.annotations.NullMarked;
