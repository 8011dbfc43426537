/**
 * Building blocks that several packages of the client share. No package with {@code internal} in
 * its name is API.
 */
@NullMarked
package io.qwp.client.internal;

import org.jspecify.annotations.NullMarked;
