package dev.weir.engine.core;

import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** A format whose path names files, so that {@code FS} can use it on any file system. */
public interface FileFormat extends Declaration {
  /** What the options that set up a file system start with. */
  String SETTING_PREFIX = "fs.";

  /**
   * Returns the statement's settings for its file system. With any, Hadoop must not cache that file
   * system, or later statements would find it logged in.
   */
  static Map<String, String> settings(Invocation invocation) {
    Map<String, String> settings =
        new HashMap<>(
            Maps.filterKeys(
                invocation.options().asText(), name -> name.startsWith(SETTING_PREFIX)));
    if (!settings.isEmpty()) {
      settings.put(
          "fs.%s.impl.disable.cache"
              .formatted(new Path(invocation.path().text()).toUri().getScheme()),
          "true");
    }
    return settings;
  }

  /** Returns a copy of the session's Hadoop configuration, with the statement's settings. */
  static Configuration hadoop(Workspace workspace, Invocation invocation) {
    Configuration hadoop = workspace.sql().hadoop();
    settings(invocation).forEach(hadoop::set);
    return hadoop;
  }
}
