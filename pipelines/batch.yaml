# PIPELINE DEFINITION
# Name: qelens-batch
# Description: Highlight a corpus in parallel shards, and merge the results in order.
# Inputs:
#    corpus: str
#    image: str
#    method: str [Default: '']
#    model: str [Default: '']
#    options: dict [Default: {}]
#    output: str [Default: '']
#    output_format: str [Default: '']
#    pretokenized: bool [Default: False]
#    shards: int [Default: 8.0]
# Outputs:
#    Output: system.Dataset
components:
  comp-fetch-model:
    executorLabel: exec-fetch-model
    inputDefinitions:
      parameters:
        reference:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        model:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
  comp-for-loop-1:
    dag:
      outputs:
        artifacts:
          pipelinechannel--highlight-shard-results:
            artifactSelectors:
            - outputArtifactKey: results
              producerSubtask: highlight-shard
      tasks:
        highlight-shard:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-highlight-shard
          inputs:
            artifacts:
              model:
                componentInputArtifact: pipelinechannel--fetch-model-model
              shards:
                componentInputArtifact: pipelinechannel--split-shards
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              method:
                componentInputParameter: pipelinechannel--method
              name:
                componentInputParameter: pipelinechannel--split-Output-loop-item
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              pretokenized:
                componentInputParameter: pipelinechannel--pretokenized
          retryPolicy:
            backoffDuration: 5s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: highlight-shard
    inputDefinitions:
      artifacts:
        pipelinechannel--fetch-model-model:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
        pipelinechannel--split-shards:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
      parameters:
        pipelinechannel--image:
          parameterType: STRING
        pipelinechannel--method:
          parameterType: STRING
        pipelinechannel--pretokenized:
          parameterType: BOOLEAN
        pipelinechannel--split-Output:
          parameterType: LIST
        pipelinechannel--split-Output-loop-item:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        pipelinechannel--highlight-shard-results:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
          isArtifactList: true
  comp-highlight-shard:
    executorLabel: exec-highlight-shard
    inputDefinitions:
      artifacts:
        model:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
        shards:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
      parameters:
        method:
          parameterType: STRING
        name:
          parameterType: STRING
        pretokenized:
          parameterType: BOOLEAN
    outputDefinitions:
      artifacts:
        results:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
  comp-merge:
    executorLabel: exec-merge
    inputDefinitions:
      artifacts:
        corpus:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        results:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
          isArtifactList: true
      parameters:
        options:
          parameterType: STRUCT
        output_format:
          parameterType: STRING
        output_url:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        output:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
  comp-split:
    executorLabel: exec-split
    inputDefinitions:
      parameters:
        count:
          parameterType: NUMBER_INTEGER
        options:
          parameterType: STRUCT
        output_format:
          parameterType: STRING
        output_url:
          parameterType: STRING
        url:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        corpus:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        shards:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
      parameters:
        Output:
          parameterType: LIST
deploymentSpec:
  executors:
    exec-fetch-model:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - fetch_model
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef fetch_model(reference: str, model: Output[Model]):\n    \"\"\"\
          Look the model up once, so that a promotion during the run cannot mix two.\"\
          \"\"\n    from pathlib import Path\n\n    from qelens.highlight.locate import\
          \ locate_model\n    from qelens.model.folder import copy_model\n\n    copy_model(locate_model(reference\
          \ or None), Path(model.path), with_encoder=True)\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 1.0
          memoryRequest: 2.147483648
          resourceCpuRequest: '1'
          resourceMemoryRequest: 2Gi
    exec-highlight-shard:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - highlight_shard
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef highlight_shard(\n    shards: Input[Dataset],\n    name: str,\n\
          \    model: Input[Model],\n    method: str,\n    pretokenized: bool,\n \
          \   results: Output[Dataset],\n):\n    \"\"\"Score one shard.\"\"\"\n  \
          \  from pathlib import Path\n\n    from qelens.stages.shard import highlight_shard\n\
          \n    shard = Path(shards.path, name)\n    highlight_shard(shard, Path(model.path),\
          \ method, pretokenized, Path(results.path))\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 2.0
          memoryRequest: 6.442450944
          resourceCpuRequest: '2'
          resourceMemoryRequest: 6Gi
    exec-merge:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - merge
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef merge(\n    corpus: Input[Dataset],\n    options: dict,\n   \
          \ results: Input[list[Dataset]],\n    output_format: str,\n    output_url:\
          \ str,\n    output: Output[Dataset],\n):\n    \"\"\"Write the results in\
          \ the corpus's order.\"\"\"\n    from pathlib import Path\n\n    from qelens.stages.shard\
          \ import choose_format, merge, publish\n\n    folders = [Path(artifact.path)\
          \ for artifact in results]\n    format_ = choose_format(Path(corpus.path),\
          \ options, output_url, output_format)\n    merge(Path(corpus.path), options,\
          \ folders, format_, Path(output.path))\n    if output_url:\n        publish(Path(output.path),\
          \ output_url)\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 2.0
          memoryRequest: 6.442450944
          resourceCpuRequest: '2'
          resourceMemoryRequest: 6Gi
    exec-split:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - split
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef split(\n    url: str,\n    options: dict,\n    count: int,\n\
          \    output_url: str,\n    output_format: str,\n    corpus: Output[Dataset],\n\
          \    shards: Output[Dataset],\n) -> list:\n    \"\"\"Fetch the corpus, and\
          \ deal its segments into shards.\"\"\"\n    from pathlib import Path\n\n\
          \    from qelens.stages import shard\n\n    shard.check_output(url, output_url)\n\
          \    shard.fetch_corpus(url, Path(corpus.path))\n    shard.choose_format(Path(corpus.path),\
          \ options, output_url, output_format)  # fails early\n    return shard.split(Path(corpus.path),\
          \ options, count, Path(shards.path))\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 2.0
          memoryRequest: 6.442450944
          resourceCpuRequest: '2'
          resourceMemoryRequest: 6Gi
pipelineInfo:
  description: Highlight a corpus in parallel shards, and merge the results in order.
  name: qelens-batch
root:
  dag:
    outputs:
      artifacts:
        Output:
          artifactSelectors:
          - outputArtifactKey: output
            producerSubtask: merge
    tasks:
      fetch-model:
        cachingOptions: {}
        componentRef:
          name: comp-fetch-model
        inputs:
          parameters:
            base_image:
              runtimeValue:
                constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
            pipelinechannel--image:
              componentInputParameter: image
            reference:
              componentInputParameter: model
        retryPolicy:
          backoffDuration: 5s
          backoffFactor: 2.0
          backoffMaxDuration: 3600s
          maxRetryCount: 2
        taskInfo:
          name: fetch-model
      for-loop-1:
        componentRef:
          name: comp-for-loop-1
        dependentTasks:
        - fetch-model
        - split
        inputs:
          artifacts:
            pipelinechannel--fetch-model-model:
              taskOutputArtifact:
                outputArtifactKey: model
                producerTask: fetch-model
            pipelinechannel--split-shards:
              taskOutputArtifact:
                outputArtifactKey: shards
                producerTask: split
          parameters:
            pipelinechannel--image:
              componentInputParameter: image
            pipelinechannel--method:
              componentInputParameter: method
            pipelinechannel--pretokenized:
              componentInputParameter: pretokenized
            pipelinechannel--split-Output:
              taskOutputParameter:
                outputParameterKey: Output
                producerTask: split
        parameterIterator:
          itemInput: pipelinechannel--split-Output-loop-item
          items:
            inputParameter: pipelinechannel--split-Output
        taskInfo:
          name: for-loop-1
      merge:
        cachingOptions: {}
        componentRef:
          name: comp-merge
        dependentTasks:
        - for-loop-1
        - split
        inputs:
          artifacts:
            corpus:
              taskOutputArtifact:
                outputArtifactKey: corpus
                producerTask: split
            results:
              taskOutputArtifact:
                outputArtifactKey: pipelinechannel--highlight-shard-results
                producerTask: for-loop-1
          parameters:
            base_image:
              runtimeValue:
                constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
            options:
              componentInputParameter: options
            output_format:
              componentInputParameter: output_format
            output_url:
              componentInputParameter: output
            pipelinechannel--image:
              componentInputParameter: image
        retryPolicy:
          backoffDuration: 5s
          backoffFactor: 2.0
          backoffMaxDuration: 3600s
          maxRetryCount: 2
        taskInfo:
          name: merge
      split:
        cachingOptions: {}
        componentRef:
          name: comp-split
        inputs:
          parameters:
            base_image:
              runtimeValue:
                constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
            count:
              componentInputParameter: shards
            options:
              componentInputParameter: options
            output_format:
              componentInputParameter: output_format
            output_url:
              componentInputParameter: output
            pipelinechannel--image:
              componentInputParameter: image
            url:
              componentInputParameter: corpus
        retryPolicy:
          backoffDuration: 5s
          backoffFactor: 2.0
          backoffMaxDuration: 3600s
          maxRetryCount: 2
        taskInfo:
          name: split
  inputDefinitions:
    parameters:
      corpus:
        description: A file in any format that qelens reads, such as s3://bucket/memory.tmx.
        parameterType: STRING
      image:
        description: The components' image, built from infra/Dockerfile. Never reuse
          a tag.
        parameterType: STRING
      method:
        defaultValue: ''
        description: The attributor. If empty, the model's own.
        isOptional: true
        parameterType: STRING
      model:
        defaultValue: ''
        description: 'A registered version or alias, such as qelens-ro-en@champion,
          or a shipped

          name: fast, strict or ensemble.

          If empty, the shipped model.'
        isOptional: true
        parameterType: STRING
      options:
        defaultValue: {}
        description: 'How to read the corpus, such as {"source_lang": "de", "source_column":
          "German"}.'
        isOptional: true
        parameterType: STRUCT
      output:
        defaultValue: ''
        description: A path or s3:// URL to copy the result to. It is the run's artifact
          in any case.
        isOptional: true
        parameterType: STRING
      output_format:
        defaultValue: ''
        description: 'jsonl, html, csv, tsv, text, or annotated for a copy in the
          corpus''s format.

          If empty, what the output''s ending names, or else jsonl.'
        isOptional: true
        parameterType: STRING
      pretokenized:
        defaultValue: false
        description: Take words as split by spaces.
        isOptional: true
        parameterType: BOOLEAN
      shards:
        defaultValue: 8.0
        description: How many pods share the work. One that fails is retried alone.
        isOptional: true
        parameterType: NUMBER_INTEGER
  outputDefinitions:
    artifacts:
      Output:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
---
platforms:
  kubernetes:
    deploymentSpec:
      executors:
        exec-fetch-model:
          configMapAsEnv:
          - configMapName: qelens
            configMapNameParameter:
              runtimeValue:
                constant: qelens
            keyToEnv:
            - configMapKey: QELENS_REGISTRY
              envVar: QELENS_REGISTRY
            optional: false
          secretAsEnv:
          - keyToEnv:
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            optional: true
            secretName: qelens
            secretNameParameter:
              runtimeValue:
                constant: qelens
        exec-merge:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: AWS_REGION
              secretKey: AWS_REGION
            optional: true
            secretName: qelens
            secretNameParameter:
              runtimeValue:
                constant: qelens
        exec-split:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: AWS_REGION
              secretKey: AWS_REGION
            optional: true
            secretName: qelens
            secretNameParameter:
              runtimeValue:
                constant: qelens
