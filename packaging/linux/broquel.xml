<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-broquel">
    <comment>Broquel library</comment>
    <comment xml:lang="pt_BR">Biblioteca do Broquel</comment>
    <comment xml:lang="gl">Biblioteca de Broquel</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="broquel"/>
    <glob pattern="*.broquel"/>
  </mime-type>
</mime-info>
