package dev.weir.server;

/** Data of which the role analyst may see some. No reply to an analyst may hold the salary. */
final class Company {
  static final String SALARY = "987654";
  static final String ROOT = "file:" + TestServer.FOLDER;

  static {
    TestServer.ADMIN.rows(
        """
        select id, concat('n', id) as name, 987654 as salary from range(1, 5) as people;
        save overwrite people as parquet.`ROOT/closed/people`;
        save overwrite people as csv.`ROOT/closed/people.csv` where header="true";
        save overwrite people as parquet.`ROOT/closed/by_salary` partitionBy salary;
        save overwrite people as parquet.`ROOT/closed/pay`;
        save overwrite people as delta.`hr.people`;
        save overwrite people as delta.`hr.pay`;
        select id, 'x' as city from range(1, 5) as cities;
        save overwrite cities as parquet.`ROOT/open/cities`;
        save overwrite cities as delta.`open.cities`;
        create database hr;
        create database open;
        create database team;
        create table hr.people using parquet as select * from people;
        create table hr.pay using parquet as select * from people;
        create table open.cities using parquet as select * from cities;
        create table default.bonus using parquet as select * from people;
        create global temporary view everyones as select * from people;
        """
            .replace("ROOT", ROOT));
  }

  private Company() {}

  /** Fills in ROOT and FOLDER, once the data is there. */
  static String script(String text) {
    return text.replace("ROOT", ROOT).replace("FOLDER", TestServer.FOLDER.toString());
  }
}
