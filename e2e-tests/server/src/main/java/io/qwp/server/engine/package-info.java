/** The QuestDB engine and the state that all connections share. */
@NullMarked
package io.qwp.server.engine;

import org.jspecify.annotations.NullMarked;
