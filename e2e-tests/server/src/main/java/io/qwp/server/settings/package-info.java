/** What kind of server to be. */
@NullMarked
package io.qwp.server.settings;

import org.jspecify.annotations.NullMarked;
