/** Kills journalled producers and checks what the server ends up with. */
@NullMarked
package io.qwp.suites.client;

import org.jspecify.annotations.NullMarked;
