# The QuestDB transforms for Beam YAML. If you move the jar, change its path here; a URL works too.
- type: javaJar
  config:
    jar: '${project.build.directory}/${project.build.finalName}.jar'
  transforms:
    ReadFromQuestDB: beam:schematransform:io.qwp:qwp_read:v1
    WriteToQuestDB: beam:schematransform:io.qwp:qwp_write:v1
