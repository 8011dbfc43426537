package io.qwp.client.table.write;

import java.io.Serializable;

/**
 * A row that cannot be stored.
 *
 * @param table the table that it was meant for; empty if it named none
 * @param reason names the column and the value, or quotes the server
 * @param json the row's values as a JSON object
 */
public record BadRow(String table, String reason, String json) implements Serializable {}
