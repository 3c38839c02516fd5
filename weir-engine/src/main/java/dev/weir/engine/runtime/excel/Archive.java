package dev.weir.engine.runtime.excel;

import com.google.common.math.LongMath;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.utils.SeekableInMemoryByteChannel;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.poi.openxml4j.util.ZipFileZipEntrySource;

/**
 * A workbook's zip archive, whose parts are unpacked as they are read, up to a limit. POI's own
 * limits are global, and would unpack every part into memory first.
 */
final class Archive extends ZipFileZipEntrySource {
  Archive(byte[] bytes, long mostUnpackedBytes) throws IOException {
    super(ZipFile.builder().setSeekableByteChannel(new SeekableInMemoryByteChannel(bytes)).get());
    long unpacked =
        Collections.list(getEntries()).stream()
            .mapToLong(ZipArchiveEntry::getSize)
            .reduce(0, LongMath::saturatedAdd);
    if (unpacked > mostUnpackedBytes) {
      throw new WorkbookException(
          "this workbook of %,d KB would unpack to %,d MB, and the limit is %,d MB"
              .formatted(bytes.length >> 10, unpacked >> 20, mostUnpackedBytes >> 20),
          "the option " + Container.UNPACKED_LIMIT + " sets the limit");
    }
  }

  /** The sizes are the archive's own word, so each part is held to its size. */
  @Override
  public InputStream getInputStream(ZipArchiveEntry entry) throws IOException {
    return new ProxyInputStream(super.getInputStream(entry)) {
      private long read;

      @Override
      protected void afterRead(int count) throws IOException {
        read += Math.max(0, count);
        if (read > entry.getSize()) {
          throw new WorkbookException(
              "the part %s unpacks to more than the %,d bytes that the workbook states"
                  .formatted(entry.getName(), entry.getSize()),
              "");
        }
      }
    };
  }
}
