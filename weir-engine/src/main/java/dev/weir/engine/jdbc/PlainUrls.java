package dev.weir.engine.jdbc;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells a URL that only says where a database server is from one that may do more: drivers take
 * properties that load classes, open files or lead to another host.
 */
final class PlainUrls {
  private static final String HOST = "(?:[\\w.-]+|\\[[0-9a-f:]+])(?::\\d+)?";
  private static final Pattern PLAIN =
      Pattern.compile(
          "(?i)jdbc:(?:(?:postgresql|mysql|mariadb|sqlserver|clickhouse|db2|h2:tcp|h2:ssl)://|oracle:thin:@(?://)?)"
              + "%1$s(?:,%1$s)*(?:[/:][\\p{L}\\p{N}_$-]+(?:\\.[\\w-]+)*)?/?(?:[?;](?<properties>.*))?"
                  .formatted(HOST));
  private static final Pattern HARMLESS_PROPERTY =
      Pattern.compile(
          "(?i)(?:user|password|ssl|sslmode|useSSL|requireSSL|encrypt|trustServerCertificate|allowPublicKeyRetrieval"
              + "|(?:connect|socket|login)Timeout|applicationName|tcpKeepAlive|useUnicode|characterEncoding"
              + "|(?:server|connection)Timezone|zeroDateTimeBehavior|tinyInt1isBit|rewriteBatchedStatements"
              + "|reWriteBatchedInserts|useCursorFetch|autoReconnect|stringtype)=[^&;?{}()]*");

  private PlainUrls() {}

  static boolean isPlain(String url) {
    Matcher parts = PLAIN.matcher(url);
    return parts.matches()
        && Splitter.onPattern("[&;]")
            .omitEmptyStrings()
            .splitToStream(Strings.nullToEmpty(parts.group("properties")))
            .allMatch(HARMLESS_PROPERTY.asMatchPredicate());
  }
}
