import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.api.java.UDF2;

class Tariff implements UDF2<Double, Long, Double> {
  public Double call(Double price, Long weight) {
    return weight < 10 ? price * 1.5 : weight < 50 ? price * 1.2 + weight : price + 2.0 * weight;
  }
}

class SiteNumber implements UDF1<String, Integer> {
  public Integer call(String site) {
    return Integer.parseInt(site, site.indexOf('-') + 1, site.length(), 10);
  }
}

class InRange implements UDF1<Long, Boolean> {
  public Boolean call(Long id) {
    return id >= 12_000_000 && id < 12_030_000;
  }
}
