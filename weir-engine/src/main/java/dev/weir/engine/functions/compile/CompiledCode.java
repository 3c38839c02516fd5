package dev.weir.engine.functions.compile;

import java.util.Map;

/** The classes of one version of some source, by name, all in a package of their own. */
public record CompiledCode(String packageName, Map<String, byte[]> classes) {
  /** Returns a loader of these classes, for reading their signatures. */
  public ClassLoader loader(ClassLoader parent) {
    return new ClassLoader(parent) {
      @Override
      protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] bytes = classes.get(name);
        if (bytes == null) {
          throw new ClassNotFoundException(name);
        }
        return defineClass(name, bytes, 0, bytes.length);
      }
    };
  }
}
