# PIPELINE DEFINITION
# Name: qelens-training
# Description: Train quality models, measure their attributions, and register and package the winner.
# Inputs:
#    attribution: str [Default: '{"integrated_gradients": {"layers": null, "steps": 8, "dev_rows": 64, "test_rows": null}, "information_bottleneck": {"layers": [7, 9, 10, 11], "steps": 50, "dev_rows": 32, "test_rows": 100}, "attention": {"layers": null, "dev_rows": 400, "test_rows": null}, "lime": {"steps": 200, "dev_rows": 8, "test_rows": 50}, "lime_local": {"dev_rows": 8, "test_rows": 50}, "gradient_x_hidden": {"layers": null, "dev_rows": 400, "test_rows": null}, "attention_x_gradient": {"layers": null, "dev_rows": 400, "test_rows": null}, "similarity": {"layers": null, "dev_rows": 400, "test_rows": null}, "integrated_gradients_mean": {"layers": [9, 10, 11], "steps": 8, "dev_rows": 64, "protocol_rows": 200}, "integrated_gradients_blank": {"layers": [9, 10, 11], "steps": 8, "dev_rows": 64, "protocol_rows": 200}}']
#    distil: bool [Default: False]
#    gpu_image: str
#    gpu_type: str [Default: 'nvidia.com/gpu']
#    gpus: int [Default: 1.0]
#    image: str
#    methods: list [Default: ['integrated_gradients', 'information_bottleneck', 'attention', 'lime', 'gradient_x_hidden', 'attention_x_gradient', 'similarity']]
#    objectives: list [Default: ['da', 'hter']]
#    pairs: list [Default: ['ro-en']]
#    profile: str [Default: 'default']
#    registry: str [Default: '{"name": "qelens", "pearson_margin": 0.01}']
#    release: str [Default: '{"pairs": ["ro-en", "et-en", "ne-en", "si-en", "ru-en", "en-de", "en-zh"], "aligner": {"name": "sentence-transformers/LaBSE", "revision": "836121a0533e5664b21c7aacc5d22951f2b8b25b"}, "aligner_layer": 8, "mixture_rows": 350, "sharpness": 1.5, "synthetic_rows": {"teacher": 350, "student": 450}, "negated_rows": 0, "worsened_rows": 0, "post_edit_weight": {"teacher": 1, "student": 0.25}, "teacher": {"encoder": {"name": "FacebookAI/xlm-roberta-base", "revision": "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089"}, "blocks": 9, "frozen_blocks": 4, "separate_blocks": 7, "adapter_rank": 32, "epochs": 1, "batch_size": 16, "learning_rate": 0.0009, "word_weight": 10, "warmup": 0.04, "rows": null, "dev_rows": 200}, "real_copies": 1, "attention_signal": true, "student_rows": {"si-en": 2500, "ru-en": 3500, "en-de": 3000, "en-zh": 3000}, "student": {"encoder": {"name": "FacebookAI/xlm-roberta-base", "revision": "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089"}, "blocks": 9, "frozen_blocks": 4, "separate_blocks": 7, "adapter_rank": 32, "epochs": 1, "batch_size": 24, "learning_rate": 0.0006, "word_weight": 6, "warmup": 0.04, "rows": null, "dev_rows": 200, "seed": 1}, "calibration_rows": 600, "behaviour_rows": 60}']
#    remote: str [Default: '']
#    repository: str
#    revision: str [Default: 'HEAD']
#    training: str [Default: '{"encoder": {"name": "FacebookAI/xlm-roberta-base", "revision": "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089"}, "frozen_blocks": 3, "adapter_rank": 16, "epochs": 2, "batch_size": 16, "learning_rate": 0.0005, "tags_learning_rate": 0.0015, "word_weight": 40, "partial_copies": 0, "rows": null, "dev_rows": 500, "seed": 0}']
# Outputs:
#    bentos: system.Artifact
#    metrics: system.Metrics
#    page: system.HTML
#    registration: system.Markdown
#    summary: system.Markdown
components:
  comp-attribute-dev:
    executorLabel: exec-attribute-dev
    inputDefinitions:
      artifacts:
        data:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        model:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
      parameters:
        attribution:
          parameterType: STRING
        method:
          parameterType: STRING
        pair:
          parameterType: STRING
        profile:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        scores:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
  comp-attribute-test:
    executorLabel: exec-attribute-test
    inputDefinitions:
      artifacts:
        choice:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        data:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        model:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
      parameters:
        attribution:
          parameterType: STRING
        method:
          parameterType: STRING
        profile:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        scores:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
  comp-baselines:
    executorLabel: exec-baselines
    inputDefinitions:
      artifacts:
        data:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        model:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
      parameters:
        pair:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        scores:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
  comp-benchmark:
    executorLabel: exec-benchmark
    inputDefinitions:
      artifacts:
        baselines:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
          isArtifactList: true
        data:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        results:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
          isArtifactList: true
    outputDefinitions:
      artifacts:
        metrics:
          artifactType:
            schemaTitle: system.Metrics
            schemaVersion: 0.0.1
        tables:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
  comp-condition-3:
    dag:
      tasks:
        distil:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-distil
          dependentTasks:
          - train-teacher
          inputs:
            artifacts:
              data:
                componentInputArtifact: pipelinechannel--pull-data-data
              signals:
                taskOutputArtifact:
                  outputArtifactKey: signals
                  producerTask: train-teacher
              teacher:
                taskOutputArtifact:
                  outputArtifactKey: model
                  producerTask: train-teacher
            parameters:
              accelerator_count:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--gpus'']}}'
              accelerator_type:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--gpu_type'']}}'
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--gpu_image'']}}'
              pipelinechannel--gpu_image:
                componentInputParameter: pipelinechannel--gpu_image
              pipelinechannel--gpu_type:
                componentInputParameter: pipelinechannel--gpu_type
              pipelinechannel--gpus:
                componentInputParameter: pipelinechannel--gpus
              profile:
                componentInputParameter: pipelinechannel--profile
              release:
                componentInputParameter: pipelinechannel--release
          retryPolicy:
            backoffDuration: 5s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: distil
        package-2:
          cachingOptions: {}
          componentRef:
            name: comp-package-2
          dependentTasks:
          - register-student
          inputs:
            artifacts:
              winners:
                taskOutputArtifact:
                  outputArtifactKey: winners
                  producerTask: register-student
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
          retryPolicy:
            backoffDuration: 5s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: package-2
        register-student:
          cachingOptions: {}
          componentRef:
            name: comp-register-student
          dependentTasks:
          - distil
          inputs:
            artifacts:
              data:
                componentInputArtifact: pipelinechannel--pull-data-data
              model:
                taskOutputArtifact:
                  outputArtifactKey: model
                  producerTask: distil
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              commit:
                componentInputParameter: pipelinechannel--resolve-revision-Output
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              profile:
                componentInputParameter: pipelinechannel--profile
              registry:
                componentInputParameter: pipelinechannel--registry
              release:
                componentInputParameter: pipelinechannel--release
          retryPolicy:
            backoffDuration: 5s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: register-student
        train-teacher:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-train-teacher
          inputs:
            artifacts:
              data:
                componentInputArtifact: pipelinechannel--pull-data-data
            parameters:
              accelerator_count:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--gpus'']}}'
              accelerator_type:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--gpu_type'']}}'
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--gpu_image'']}}'
              pipelinechannel--gpu_image:
                componentInputParameter: pipelinechannel--gpu_image
              pipelinechannel--gpu_type:
                componentInputParameter: pipelinechannel--gpu_type
              pipelinechannel--gpus:
                componentInputParameter: pipelinechannel--gpus
              profile:
                componentInputParameter: pipelinechannel--profile
              release:
                componentInputParameter: pipelinechannel--release
          retryPolicy:
            backoffDuration: 5s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: train-teacher
    inputDefinitions:
      artifacts:
        pipelinechannel--pull-data-data:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
      parameters:
        pipelinechannel--distil:
          parameterType: BOOLEAN
        pipelinechannel--gpu_image:
          parameterType: STRING
        pipelinechannel--gpu_type:
          parameterType: STRING
        pipelinechannel--gpus:
          parameterType: NUMBER_INTEGER
        pipelinechannel--image:
          parameterType: STRING
        pipelinechannel--profile:
          parameterType: STRING
        pipelinechannel--registry:
          parameterType: STRING
        pipelinechannel--release:
          parameterType: STRING
        pipelinechannel--resolve-revision-Output:
          parameterType: STRING
  comp-distil:
    executorLabel: exec-distil
    inputDefinitions:
      artifacts:
        data:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        signals:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        teacher:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
      parameters:
        profile:
          parameterType: STRING
        release:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        model:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
  comp-explain-model:
    dag:
      outputs:
        artifacts:
          model:
            artifactSelectors:
            - outputArtifactKey: model
              producerSubtask: fine-tune
          results:
            artifactSelectors:
            - outputArtifactKey: results
              producerSubtask: gather
      tasks:
        fine-tune:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-fine-tune
          inputs:
            artifacts:
              data:
                componentInputArtifact: data
            parameters:
              accelerator_count:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--gpus'']}}'
              accelerator_type:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--gpu_type'']}}'
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--gpu_image'']}}'
              objective:
                componentInputParameter: objective
              pair:
                componentInputParameter: pair
              pipelinechannel--gpu_image:
                componentInputParameter: gpu_image
              pipelinechannel--gpu_type:
                componentInputParameter: gpu_type
              pipelinechannel--gpus:
                componentInputParameter: gpus
              profile:
                componentInputParameter: profile
              training:
                componentInputParameter: training
          retryPolicy:
            backoffDuration: 5s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: fine-tune
        for-loop-1:
          componentRef:
            name: comp-for-loop-1-2
          dependentTasks:
          - fine-tune
          - predict
          inputs:
            artifacts:
              pipelinechannel--data:
                componentInputArtifact: data
              pipelinechannel--fine-tune-model:
                taskOutputArtifact:
                  outputArtifactKey: model
                  producerTask: fine-tune
              pipelinechannel--predict-scores:
                taskOutputArtifact:
                  outputArtifactKey: scores
                  producerTask: predict
            parameters:
              pipelinechannel--attribution:
                componentInputParameter: attribution
              pipelinechannel--image:
                componentInputParameter: image
              pipelinechannel--methods:
                componentInputParameter: methods
              pipelinechannel--pair:
                componentInputParameter: pair
              pipelinechannel--profile:
                componentInputParameter: profile
          parameterIterator:
            itemInput: pipelinechannel--methods-loop-item
            items:
              inputParameter: pipelinechannel--methods
          taskInfo:
            name: for-loop-1
        gather:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-gather
          dependentTasks:
          - for-loop-1
          - predict
          inputs:
            artifacts:
              choices:
                taskOutputArtifact:
                  outputArtifactKey: pipelinechannel--select-layer-choice
                  producerTask: for-loop-1
              dev:
                taskOutputArtifact:
                  outputArtifactKey: pipelinechannel--attribute-dev-scores
                  producerTask: for-loop-1
              predictions:
                taskOutputArtifact:
                  outputArtifactKey: scores
                  producerTask: predict
              test:
                taskOutputArtifact:
                  outputArtifactKey: pipelinechannel--attribute-test-scores
                  producerTask: for-loop-1
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              pipelinechannel--image:
                componentInputParameter: image
          retryPolicy:
            backoffDuration: 5s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: gather
        predict:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-predict
          dependentTasks:
          - fine-tune
          inputs:
            artifacts:
              data:
                componentInputArtifact: data
              model:
                taskOutputArtifact:
                  outputArtifactKey: model
                  producerTask: fine-tune
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              pair:
                componentInputParameter: pair
              pipelinechannel--image:
                componentInputParameter: image
          retryPolicy:
            backoffDuration: 5s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: predict
    inputDefinitions:
      artifacts:
        data:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
      parameters:
        attribution:
          parameterType: STRING
        gpu_image:
          parameterType: STRING
        gpu_type:
          parameterType: STRING
        gpus:
          parameterType: NUMBER_INTEGER
        image:
          parameterType: STRING
        methods:
          parameterType: LIST
        objective:
          parameterType: STRING
        pair:
          parameterType: STRING
        profile:
          parameterType: STRING
        training:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        model:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
        results:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
  comp-fine-tune:
    executorLabel: exec-fine-tune
    inputDefinitions:
      artifacts:
        data:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
      parameters:
        objective:
          parameterType: STRING
        pair:
          parameterType: STRING
        profile:
          parameterType: STRING
        training:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        model:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
  comp-fine-tune-2:
    executorLabel: exec-fine-tune-2
    inputDefinitions:
      artifacts:
        data:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
      parameters:
        objective:
          parameterType: STRING
        pair:
          parameterType: STRING
        profile:
          parameterType: STRING
        training:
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
          pipelinechannel--explain-model-model:
            artifactSelectors:
            - outputArtifactKey: model
              producerSubtask: explain-model
          pipelinechannel--explain-model-results:
            artifactSelectors:
            - outputArtifactKey: results
              producerSubtask: explain-model
      tasks:
        explain-model:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-explain-model
          inputs:
            artifacts:
              data:
                componentInputArtifact: pipelinechannel--pull-data-data
            parameters:
              attribution:
                componentInputParameter: pipelinechannel--attribution
              gpu_image:
                componentInputParameter: pipelinechannel--gpu_image
              gpu_type:
                componentInputParameter: pipelinechannel--gpu_type
              gpus:
                componentInputParameter: pipelinechannel--gpus
              image:
                componentInputParameter: pipelinechannel--image
              methods:
                componentInputParameter: pipelinechannel--methods
              objective:
                componentInputParameter: pipelinechannel--plan-Output-loop-item
                parameterExpressionSelector: parseJson(string_value)["objective"]
              pair:
                componentInputParameter: pipelinechannel--plan-Output-loop-item
                parameterExpressionSelector: parseJson(string_value)["pair"]
              profile:
                componentInputParameter: pipelinechannel--profile
              training:
                componentInputParameter: pipelinechannel--training
          taskInfo:
            name: explain-model
    inputDefinitions:
      artifacts:
        pipelinechannel--pull-data-data:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
      parameters:
        pipelinechannel--attribution:
          parameterType: STRING
        pipelinechannel--gpu_image:
          parameterType: STRING
        pipelinechannel--gpu_type:
          parameterType: STRING
        pipelinechannel--gpus:
          parameterType: NUMBER_INTEGER
        pipelinechannel--image:
          parameterType: STRING
        pipelinechannel--methods:
          parameterType: LIST
        pipelinechannel--plan-Output:
          parameterType: LIST
        pipelinechannel--plan-Output-loop-item:
          parameterType: STRING
        pipelinechannel--profile:
          parameterType: STRING
        pipelinechannel--training:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        pipelinechannel--explain-model-model:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
          isArtifactList: true
        pipelinechannel--explain-model-results:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
          isArtifactList: true
  comp-for-loop-1-2:
    dag:
      outputs:
        artifacts:
          pipelinechannel--attribute-dev-scores:
            artifactSelectors:
            - outputArtifactKey: scores
              producerSubtask: attribute-dev
          pipelinechannel--attribute-test-scores:
            artifactSelectors:
            - outputArtifactKey: scores
              producerSubtask: attribute-test
          pipelinechannel--select-layer-choice:
            artifactSelectors:
            - outputArtifactKey: choice
              producerSubtask: select-layer
      tasks:
        attribute-dev:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-attribute-dev
          inputs:
            artifacts:
              data:
                componentInputArtifact: pipelinechannel--data
              model:
                componentInputArtifact: pipelinechannel--fine-tune-model
            parameters:
              attribution:
                componentInputParameter: pipelinechannel--attribution
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              method:
                componentInputParameter: pipelinechannel--methods-loop-item
              pair:
                componentInputParameter: pipelinechannel--pair
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              profile:
                componentInputParameter: pipelinechannel--profile
          retryPolicy:
            backoffDuration: 5s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: attribute-dev
        attribute-test:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-attribute-test
          dependentTasks:
          - select-layer
          inputs:
            artifacts:
              choice:
                taskOutputArtifact:
                  outputArtifactKey: choice
                  producerTask: select-layer
              data:
                componentInputArtifact: pipelinechannel--data
              model:
                componentInputArtifact: pipelinechannel--fine-tune-model
            parameters:
              attribution:
                componentInputParameter: pipelinechannel--attribution
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              method:
                componentInputParameter: pipelinechannel--methods-loop-item
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              profile:
                componentInputParameter: pipelinechannel--profile
          retryPolicy:
            backoffDuration: 5s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: attribute-test
        select-layer:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-select-layer
          dependentTasks:
          - attribute-dev
          inputs:
            artifacts:
              data:
                componentInputArtifact: pipelinechannel--data
              predictions:
                componentInputArtifact: pipelinechannel--predict-scores
              scores:
                taskOutputArtifact:
                  outputArtifactKey: scores
                  producerTask: attribute-dev
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
          retryPolicy:
            backoffDuration: 5s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: select-layer
    inputDefinitions:
      artifacts:
        pipelinechannel--data:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        pipelinechannel--fine-tune-model:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
        pipelinechannel--predict-scores:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
      parameters:
        pipelinechannel--attribution:
          parameterType: STRING
        pipelinechannel--image:
          parameterType: STRING
        pipelinechannel--methods:
          parameterType: LIST
        pipelinechannel--methods-loop-item:
          parameterType: STRING
        pipelinechannel--pair:
          parameterType: STRING
        pipelinechannel--profile:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        pipelinechannel--attribute-dev-scores:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
          isArtifactList: true
        pipelinechannel--attribute-test-scores:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
          isArtifactList: true
        pipelinechannel--select-layer-choice:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
          isArtifactList: true
  comp-for-loop-2:
    dag:
      outputs:
        artifacts:
          pipelinechannel--baselines-scores:
            artifactSelectors:
            - outputArtifactKey: scores
              producerSubtask: baselines
      tasks:
        baselines:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-baselines
          dependentTasks:
          - fine-tune
          inputs:
            artifacts:
              data:
                componentInputArtifact: pipelinechannel--pull-data-data
              model:
                taskOutputArtifact:
                  outputArtifactKey: model
                  producerTask: fine-tune
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              pair:
                componentInputParameter: pipelinechannel--pairs-loop-item
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
          retryPolicy:
            backoffDuration: 5s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: baselines
        fine-tune:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-fine-tune-2
          inputs:
            artifacts:
              data:
                componentInputArtifact: pipelinechannel--pull-data-data
            parameters:
              accelerator_count:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--gpus'']}}'
              accelerator_type:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--gpu_type'']}}'
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--gpu_image'']}}'
              objective:
                runtimeValue:
                  constant: tags
              pair:
                componentInputParameter: pipelinechannel--pairs-loop-item
              pipelinechannel--gpu_image:
                componentInputParameter: pipelinechannel--gpu_image
              pipelinechannel--gpu_type:
                componentInputParameter: pipelinechannel--gpu_type
              pipelinechannel--gpus:
                componentInputParameter: pipelinechannel--gpus
              profile:
                componentInputParameter: pipelinechannel--profile
              training:
                componentInputParameter: pipelinechannel--training
          retryPolicy:
            backoffDuration: 5s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: fine-tune
    inputDefinitions:
      artifacts:
        pipelinechannel--pull-data-data:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
      parameters:
        pipelinechannel--gpu_image:
          parameterType: STRING
        pipelinechannel--gpu_type:
          parameterType: STRING
        pipelinechannel--gpus:
          parameterType: NUMBER_INTEGER
        pipelinechannel--image:
          parameterType: STRING
        pipelinechannel--pairs:
          parameterType: LIST
        pipelinechannel--pairs-loop-item:
          parameterType: STRING
        pipelinechannel--profile:
          parameterType: STRING
        pipelinechannel--training:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        pipelinechannel--baselines-scores:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
          isArtifactList: true
  comp-gather:
    executorLabel: exec-gather
    inputDefinitions:
      artifacts:
        choices:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
          isArtifactList: true
        dev:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
          isArtifactList: true
        predictions:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        test:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
          isArtifactList: true
    outputDefinitions:
      artifacts:
        results:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
  comp-package:
    executorLabel: exec-package
    inputDefinitions:
      artifacts:
        winners:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
    outputDefinitions:
      artifacts:
        bentos:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
  comp-package-2:
    executorLabel: exec-package-2
    inputDefinitions:
      artifacts:
        winners:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
    outputDefinitions:
      artifacts:
        bentos:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
  comp-plan:
    executorLabel: exec-plan
    inputDefinitions:
      parameters:
        attribution:
          parameterType: STRING
        methods:
          parameterType: LIST
        objectives:
          parameterType: LIST
        pairs:
          parameterType: LIST
        profile:
          parameterType: STRING
        registry:
          parameterType: STRING
        release:
          parameterType: STRING
        training:
          parameterType: STRING
    outputDefinitions:
      parameters:
        Output:
          parameterType: LIST
  comp-predict:
    executorLabel: exec-predict
    inputDefinitions:
      artifacts:
        data:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        model:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
      parameters:
        pair:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        scores:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
  comp-pull-data:
    executorLabel: exec-pull-data
    inputDefinitions:
      parameters:
        commit:
          parameterType: STRING
        profile:
          parameterType: STRING
        remote:
          parameterType: STRING
        repository:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        data:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
  comp-register:
    executorLabel: exec-register
    inputDefinitions:
      artifacts:
        data:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        models:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
          isArtifactList: true
        results:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
          isArtifactList: true
      parameters:
        attribution:
          parameterType: STRING
        commit:
          parameterType: STRING
        methods:
          parameterType: LIST
        pairs:
          parameterType: LIST
        profile:
          parameterType: STRING
        registry:
          parameterType: STRING
        training:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        summary:
          artifactType:
            schemaTitle: system.Markdown
            schemaVersion: 0.0.1
        winners:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
  comp-register-student:
    executorLabel: exec-register-student
    inputDefinitions:
      artifacts:
        data:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        model:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
      parameters:
        commit:
          parameterType: STRING
        profile:
          parameterType: STRING
        registry:
          parameterType: STRING
        release:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        summary:
          artifactType:
            schemaTitle: system.Markdown
            schemaVersion: 0.0.1
        winners:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
  comp-report:
    executorLabel: exec-report
    inputDefinitions:
      artifacts:
        baselines:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
          isArtifactList: true
        data:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        results:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
          isArtifactList: true
        tables:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        validation:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
      parameters:
        profile:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        page:
          artifactType:
            schemaTitle: system.HTML
            schemaVersion: 0.0.1
        summary:
          artifactType:
            schemaTitle: system.Markdown
            schemaVersion: 0.0.1
  comp-resolve-revision:
    executorLabel: exec-resolve-revision
    inputDefinitions:
      parameters:
        repository:
          parameterType: STRING
        revision:
          parameterType: STRING
    outputDefinitions:
      parameters:
        Output:
          parameterType: STRING
  comp-select-layer:
    executorLabel: exec-select-layer
    inputDefinitions:
      artifacts:
        data:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        predictions:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        scores:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
    outputDefinitions:
      artifacts:
        choice:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
  comp-train-teacher:
    executorLabel: exec-train-teacher
    inputDefinitions:
      artifacts:
        data:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
      parameters:
        profile:
          parameterType: STRING
        release:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        model:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
        signals:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
  comp-validate:
    executorLabel: exec-validate
    inputDefinitions:
      artifacts:
        data:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
      parameters:
        profile:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        validation:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
deploymentSpec:
  executors:
    exec-attribute-dev:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - attribute_dev
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef attribute_dev(\n    data: Input[Dataset],\n    model: Input[Model],\n\
          \    pair: str,\n    method: str,\n    profile: str,\n    attribution: str,\n\
          \    scores: Output[Dataset],\n):\n    \"\"\"Score dev words at every candidate\
          \ layer.\"\"\"\n    from pathlib import Path\n\n    from qelens.model import\
          \ model as models\n    from qelens.stages.attribute import attribute_dev\n\
          \    from qelens.stages.checkout import run_settings\n\n    settings = run_settings(profile,\
          \ attribution=attribution).for_method(method)\n    loaded = models.Model.load(Path(model.path))\n\
          \    attribute_dev(Path(data.path), loaded, pair, method, settings, Path(scores.path))\n\
          \n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 2.0
          memoryRequest: 6.442450944
          resourceCpuRequest: '2'
          resourceMemoryRequest: 6Gi
    exec-attribute-test:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - attribute_test
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef attribute_test(\n    data: Input[Dataset],\n    model: Input[Model],\n\
          \    choice: Input[Dataset],\n    method: str,\n    profile: str,\n    attribution:\
          \ str,\n    scores: Output[Dataset],\n):\n    \"\"\"Score test words at\
          \ the chosen layer.\"\"\"\n    from pathlib import Path\n\n    from qelens.model\
          \ import model as models\n    from qelens.stages.attribute import attribute_test\n\
          \    from qelens.stages.checkout import run_settings\n\n    settings = run_settings(profile,\
          \ attribution=attribution).for_method(method)\n    inputs = Path(data.path),\
          \ models.Model.load(Path(model.path)), Path(choice.path)\n    attribute_test(*inputs,\
          \ settings, Path(scores.path))\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 2.0
          memoryRequest: 6.442450944
          resourceCpuRequest: '2'
          resourceMemoryRequest: 6Gi
    exec-baselines:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - baselines
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef baselines(data: Input[Dataset], model: Input[Model], pair: str,\
          \ scores: Output[Dataset]):\n    \"\"\"Score test words at random, by MT\
          \ log-probabilities and with the supervised model.\"\"\"\n    from pathlib\
          \ import Path\n\n    from qelens.stages.baselines import baselines\n\n \
          \   baselines(Path(data.path), Path(model.path), pair, Path(scores.path))\n\
          \n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 2.0
          memoryRequest: 6.442450944
          resourceCpuRequest: '2'
          resourceMemoryRequest: 6Gi
    exec-benchmark:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - benchmark
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef benchmark(\n    data: Input[Dataset],\n    results: Input[list[Dataset]],\n\
          \    baselines: Input[list[Dataset]],\n    tables: Output[Dataset],\n  \
          \  metrics: Output[Metrics],\n):\n    \"\"\"Measure the stored scores under\
          \ each protocol.\"\"\"\n    import json\n    from pathlib import Path\n\n\
          \    from qelens.stages.benchmark import benchmark\n\n    benchmark(Path(data.path),\
          \ [Path(a.path) for a in results + baselines], Path(tables.path))\n    metrics.metadata.update(json.loads(Path(tables.path,\
          \ \"metrics.json\").read_bytes()))\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 1.0
          memoryRequest: 2.147483648
          resourceCpuRequest: '1'
          resourceMemoryRequest: 2Gi
    exec-distil:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - distil
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef distil(\n    data: Input[Dataset],\n    signals: Input[Dataset],\n\
          \    teacher: Input[Model],\n    profile: str,\n    release: str,\n    model:\
          \ Output[Model],\n):\n    \"\"\"Add the teacher's attributions to the mixture,\
          \ and train a one-pass student on that.\"\"\"\n    from pathlib import Path\n\
          \n    from qelens.stages.checkout import run_settings\n    from qelens.stages.distil\
          \ import second_round\n\n    inputs = Path(data.path), Path(signals.path),\
          \ Path(teacher.path)\n    second_round(*inputs, run_settings(profile, release=release).release,\
          \ Path(model.path))\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--gpu_image'']}}'
        resources:
          accelerator:
            resourceCount: '{{$.inputs.parameters[''pipelinechannel--gpus'']}}'
            resourceType: '{{$.inputs.parameters[''pipelinechannel--gpu_type'']}}'
          cpuRequest: 2.0
          memoryRequest: 10.73741824
          resourceCpuRequest: '2'
          resourceMemoryRequest: 10Gi
    exec-fine-tune:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - fine_tune
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef fine_tune(\n    data: Input[Dataset],\n    pair: str,\n    objective:\
          \ str,\n    profile: str,\n    training: str,\n    model: Output[Model],\n\
          ):\n    \"\"\"Fine-tune the encoder on da, hter or, for the supervised baseline,\
          \ tags.\"\"\"\n    from pathlib import Path\n    from tempfile import TemporaryDirectory\n\
          \n    from qelens.stages.checkout import run_settings\n    from qelens.stages.train\
          \ import train\n\n    recipe = run_settings(profile, training=training).training\n\
          \    with TemporaryDirectory() as checkpoints:\n        train(Path(data.path),\
          \ [pair], objective, recipe, Path(model.path), Path(checkpoints))\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--gpu_image'']}}'
        resources:
          accelerator:
            resourceCount: '{{$.inputs.parameters[''pipelinechannel--gpus'']}}'
            resourceType: '{{$.inputs.parameters[''pipelinechannel--gpu_type'']}}'
          cpuRequest: 2.0
          memoryRequest: 10.73741824
          resourceCpuRequest: '2'
          resourceMemoryRequest: 10Gi
    exec-fine-tune-2:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - fine_tune
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef fine_tune(\n    data: Input[Dataset],\n    pair: str,\n    objective:\
          \ str,\n    profile: str,\n    training: str,\n    model: Output[Model],\n\
          ):\n    \"\"\"Fine-tune the encoder on da, hter or, for the supervised baseline,\
          \ tags.\"\"\"\n    from pathlib import Path\n    from tempfile import TemporaryDirectory\n\
          \n    from qelens.stages.checkout import run_settings\n    from qelens.stages.train\
          \ import train\n\n    recipe = run_settings(profile, training=training).training\n\
          \    with TemporaryDirectory() as checkpoints:\n        train(Path(data.path),\
          \ [pair], objective, recipe, Path(model.path), Path(checkpoints))\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--gpu_image'']}}'
        resources:
          accelerator:
            resourceCount: '{{$.inputs.parameters[''pipelinechannel--gpus'']}}'
            resourceType: '{{$.inputs.parameters[''pipelinechannel--gpu_type'']}}'
          cpuRequest: 2.0
          memoryRequest: 10.73741824
          resourceCpuRequest: '2'
          resourceMemoryRequest: 10Gi
    exec-gather:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - gather
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef gather(\n    predictions: Input[Dataset],\n    dev: Input[list[Dataset]],\n\
          \    test: Input[list[Dataset]],\n    choices: Input[list[Dataset]],\n \
          \   results: Output[Dataset],\n):\n    \"\"\"Put one model's scores and\
          \ choices in a folder: Kubeflow cannot pass lists of lists.\"\"\"\n    import\
          \ shutil\n\n    shutil.copytree(predictions.path, results.path)\n    for\
          \ ending, artifacts in {\"dev.parquet\": dev, \"test.parquet\": test, \"\
          json\": choices}.items():\n        for number, artifact in enumerate(artifacts):\n\
          \            shutil.copyfile(artifact.path, f\"{results.path}/{number:02}.{ending}\"\
          )\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 1.0
          memoryRequest: 2.147483648
          resourceCpuRequest: '1'
          resourceMemoryRequest: 2Gi
    exec-package:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - package
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef package(winners: Input[Model], bentos: Output[Artifact]):\n \
          \   \"\"\"Build a bento for each registered winner.\"\"\"\n    from pathlib\
          \ import Path\n\n    from qelens.stages.package import package\n\n    package(Path(winners.path),\
          \ Path(bentos.path))\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 1.0
          memoryRequest: 2.147483648
          resourceCpuRequest: '1'
          resourceMemoryRequest: 2Gi
    exec-package-2:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - package
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef package(winners: Input[Model], bentos: Output[Artifact]):\n \
          \   \"\"\"Build a bento for each registered winner.\"\"\"\n    from pathlib\
          \ import Path\n\n    from qelens.stages.package import package\n\n    package(Path(winners.path),\
          \ Path(bentos.path))\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 1.0
          memoryRequest: 2.147483648
          resourceCpuRequest: '1'
          resourceMemoryRequest: 2Gi
    exec-plan:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - plan
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef plan(\n    profile: str,\n    pairs: list,\n    objectives: list,\n\
          \    methods: list,\n    training: str,\n    attribution: str,\n    release:\
          \ str,\n    registry: str,\n) -> list:\n    \"\"\"Check the settings, and\
          \ list the sentence models to train.\"\"\"\n    from qelens.stages import\
          \ checkout\n\n    sections = {\"training\": training, \"attribution\": attribution,\
          \ \"release\": release}\n    settings = checkout.run_settings(\n       \
          \ profile, pairs=pairs, methods=methods, registry=registry, **sections\n\
          \    )\n    return checkout.plan(settings, objectives)\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 1.0
          memoryRequest: 2.147483648
          resourceCpuRequest: '1'
          resourceMemoryRequest: 2Gi
    exec-predict:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - predict
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef predict(data: Input[Dataset], model: Input[Model], pair: str,\
          \ scores: Output[Dataset]):\n    \"\"\"Score dev and test sentences.\"\"\
          \"\n    from pathlib import Path\n\n    from qelens.stages.predict import\
          \ predict\n\n    predict(Path(data.path), Path(model.path), pair, Path(scores.path))\n\
          \n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 2.0
          memoryRequest: 6.442450944
          resourceCpuRequest: '2'
          resourceMemoryRequest: 6Gi
    exec-pull-data:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - pull_data
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef pull_data(repository: str, commit: str, remote: str, profile:\
          \ str, data: Output[Dataset]):\n    \"\"\"Get the corpus's tables, as of\
          \ a commit, from a DVC remote.\"\"\"\n    from pathlib import Path\n\n \
          \   from qelens.stages import checkout\n\n    checkout.pull_data(repository,\
          \ commit, remote, profile, Path(data.path))\n    data.metadata[\"commit\"\
          ] = commit\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 1.0
          memoryRequest: 2.147483648
          resourceCpuRequest: '1'
          resourceMemoryRequest: 2Gi
    exec-register:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - register
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef register(\n    data: Input[Dataset],\n    models: Input[list[Model]],\n\
          \    results: Input[list[Dataset]],\n    commit: str,\n    profile: str,\n\
          \    pairs: list,\n    methods: list,\n    training: str,\n    attribution:\
          \ str,\n    registry: str,\n    winners: Output[Model],\n    summary: Output[Markdown],\n\
          ):\n    \"\"\"Register the best model and attributor on dev, and promote\
          \ it if it beats the champion.\"\"\"\n    from pathlib import Path\n\n \
          \   from qelens.stages.checkout import run_settings\n    from qelens.stages.register\
          \ import describe, register\n\n    sections = {\"training\": training, \"\
          attribution\": attribution, \"registry\": registry}\n    settings = run_settings(profile,\
          \ pairs=pairs, methods=methods, **sections)\n    trained, scored = ([Path(a.path)\
          \ for a in artifacts] for artifacts in (models, results))\n    out = Path(winners.path)\n\
          \    versions = register(Path(data.path), trained, scored, scored, settings,\
          \ out, commit)\n    Path(summary.path).write_text(\"\\n\\n\".join(map(describe,\
          \ versions)), encoding=\"utf-8\")\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 1.0
          memoryRequest: 2.147483648
          resourceCpuRequest: '1'
          resourceMemoryRequest: 2Gi
    exec-register-student:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - register_student
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef register_student(\n    data: Input[Dataset],\n    model: Input[Model],\n\
          \    commit: str,\n    profile: str,\n    release: str,\n    registry: str,\n\
          \    winners: Output[Model],\n    summary: Output[Markdown],\n):\n    \"\
          \"\"Measure the student on dev, register it, and promote it if it beats\
          \ the last one.\"\"\"\n    from pathlib import Path\n\n    from qelens.stages.checkout\
          \ import run_settings\n    from qelens.stages.register import describe,\
          \ register_student\n\n    settings, out = run_settings(profile, release=release,\
          \ registry=registry), Path(winners.path)\n    version = register_student(Path(data.path),\
          \ Path(model.path), settings, out, commit)\n    Path(summary.path).write_text(describe(version),\
          \ encoding=\"utf-8\")\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 2.0
          memoryRequest: 6.442450944
          resourceCpuRequest: '2'
          resourceMemoryRequest: 6Gi
    exec-report:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - report
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef report(\n    data: Input[Dataset],\n    validation: Input[Dataset],\n\
          \    tables: Input[Dataset],\n    results: Input[list[Dataset]],\n    baselines:\
          \ Input[list[Dataset]],\n    profile: str,\n    summary: Output[Markdown],\n\
          \    page: Output[HTML],\n):\n    \"\"\"Write the summary and the HTML page.\"\
          \"\"\n    import shutil\n    from pathlib import Path\n    from tempfile\
          \ import TemporaryDirectory\n\n    from qelens.stages.report import report\n\
          \n    inputs = Path(data.path), Path(validation.path), Path(tables.path)\n\
          \    with TemporaryDirectory() as scratch:\n        out = Path(scratch,\
          \ \"report\")\n        report(*inputs, [Path(a.path) for a in results +\
          \ baselines], profile, out)\n        shutil.copyfile(out / \"summary.md\"\
          , summary.path)\n        shutil.copyfile(out / \"index.html\", page.path)\n\
          \n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 1.0
          memoryRequest: 2.147483648
          resourceCpuRequest: '1'
          resourceMemoryRequest: 2Gi
    exec-resolve-revision:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - resolve_revision
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef resolve_revision(repository: str, revision: str) -> str:\n  \
          \  \"\"\"Turn a branch or tag into a commit.\"\"\"\n    from qelens.stages\
          \ import checkout\n\n    return checkout.resolve_revision(repository, revision)\n\
          \n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 1.0
          memoryRequest: 2.147483648
          resourceCpuRequest: '1'
          resourceMemoryRequest: 2Gi
    exec-select-layer:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - select_layer
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef select_layer(\n    data: Input[Dataset],\n    scores: Input[Dataset],\n\
          \    predictions: Input[Dataset],\n    choice: Output[Dataset],\n):\n  \
          \  \"\"\"Choose a method's layer or heads on dev, and calibrate its risks.\"\
          \"\"\n    from pathlib import Path\n\n    from qelens.stages.select import\
          \ select\n\n    select(Path(data.path), Path(scores.path), Path(predictions.path),\
          \ Path(choice.path))\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 1.0
          memoryRequest: 2.147483648
          resourceCpuRequest: '1'
          resourceMemoryRequest: 2Gi
    exec-train-teacher:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - train_teacher
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef train_teacher(\n    data: Input[Dataset], profile: str, release:\
          \ str, signals: Output[Dataset], model: Output[Model]\n):\n    \"\"\"Label\
          \ the words of the release's pairs with a mixture of signals, and train\
          \ on them.\"\"\"\n    from pathlib import Path\n\n    from qelens.stages.checkout\
          \ import run_settings\n    from qelens.stages.distil import first_round\n\
          \n    settings = run_settings(profile, release=release).release\n    first_round(Path(data.path),\
          \ settings, Path(signals.path), Path(model.path))\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--gpu_image'']}}'
        resources:
          accelerator:
            resourceCount: '{{$.inputs.parameters[''pipelinechannel--gpus'']}}'
            resourceType: '{{$.inputs.parameters[''pipelinechannel--gpu_type'']}}'
          cpuRequest: 2.0
          memoryRequest: 10.73741824
          resourceCpuRequest: '2'
          resourceMemoryRequest: 10Gi
    exec-validate:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - validate
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef validate(data: Input[Dataset], profile: str, validation: Output[Dataset]):\n\
          \    \"\"\"Check the tables, and fail if any breaks a rule.\"\"\"\n    from\
          \ pathlib import Path\n\n    from qelens.stages.checkout import run_settings\n\
          \    from qelens.stages.validate import validate\n\n    validate(Path(data.path),\
          \ run_settings(profile).data, Path(validation.path))\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 1.0
          memoryRequest: 2.147483648
          resourceCpuRequest: '1'
          resourceMemoryRequest: 2Gi
pipelineInfo:
  description: Train quality models, measure their attributions, and register and
    package the winner.
  name: qelens-training
root:
  dag:
    outputs:
      artifacts:
        bentos:
          artifactSelectors:
          - outputArtifactKey: bentos
            producerSubtask: package
        metrics:
          artifactSelectors:
          - outputArtifactKey: metrics
            producerSubtask: benchmark
        page:
          artifactSelectors:
          - outputArtifactKey: page
            producerSubtask: report
        registration:
          artifactSelectors:
          - outputArtifactKey: summary
            producerSubtask: register
        summary:
          artifactSelectors:
          - outputArtifactKey: summary
            producerSubtask: report
    tasks:
      benchmark:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-benchmark
        dependentTasks:
        - for-loop-1
        - for-loop-2
        - pull-data
        inputs:
          artifacts:
            baselines:
              taskOutputArtifact:
                outputArtifactKey: pipelinechannel--baselines-scores
                producerTask: for-loop-2
            data:
              taskOutputArtifact:
                outputArtifactKey: data
                producerTask: pull-data
            results:
              taskOutputArtifact:
                outputArtifactKey: pipelinechannel--explain-model-results
                producerTask: for-loop-1
          parameters:
            base_image:
              runtimeValue:
                constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
            pipelinechannel--image:
              componentInputParameter: image
        retryPolicy:
          backoffDuration: 5s
          backoffFactor: 2.0
          backoffMaxDuration: 3600s
          maxRetryCount: 2
        taskInfo:
          name: benchmark
      condition-3:
        componentRef:
          name: comp-condition-3
        dependentTasks:
        - pull-data
        - resolve-revision
        - validate
        inputs:
          artifacts:
            pipelinechannel--pull-data-data:
              taskOutputArtifact:
                outputArtifactKey: data
                producerTask: pull-data
          parameters:
            pipelinechannel--distil:
              componentInputParameter: distil
            pipelinechannel--gpu_image:
              componentInputParameter: gpu_image
            pipelinechannel--gpu_type:
              componentInputParameter: gpu_type
            pipelinechannel--gpus:
              componentInputParameter: gpus
            pipelinechannel--image:
              componentInputParameter: image
            pipelinechannel--profile:
              componentInputParameter: profile
            pipelinechannel--registry:
              componentInputParameter: registry
            pipelinechannel--release:
              componentInputParameter: release
            pipelinechannel--resolve-revision-Output:
              taskOutputParameter:
                outputParameterKey: Output
                producerTask: resolve-revision
        taskInfo:
          name: distillation
        triggerPolicy:
          condition: inputs.parameter_values['pipelinechannel--distil'] == true
      for-loop-1:
        componentRef:
          name: comp-for-loop-1
        dependentTasks:
        - plan
        - pull-data
        - validate
        inputs:
          artifacts:
            pipelinechannel--pull-data-data:
              taskOutputArtifact:
                outputArtifactKey: data
                producerTask: pull-data
          parameters:
            pipelinechannel--attribution:
              componentInputParameter: attribution
            pipelinechannel--gpu_image:
              componentInputParameter: gpu_image
            pipelinechannel--gpu_type:
              componentInputParameter: gpu_type
            pipelinechannel--gpus:
              componentInputParameter: gpus
            pipelinechannel--image:
              componentInputParameter: image
            pipelinechannel--methods:
              componentInputParameter: methods
            pipelinechannel--plan-Output:
              taskOutputParameter:
                outputParameterKey: Output
                producerTask: plan
            pipelinechannel--profile:
              componentInputParameter: profile
            pipelinechannel--training:
              componentInputParameter: training
        parameterIterator:
          itemInput: pipelinechannel--plan-Output-loop-item
          items:
            inputParameter: pipelinechannel--plan-Output
        taskInfo:
          name: for-loop-1
      for-loop-2:
        componentRef:
          name: comp-for-loop-2
        dependentTasks:
        - pull-data
        - validate
        inputs:
          artifacts:
            pipelinechannel--pull-data-data:
              taskOutputArtifact:
                outputArtifactKey: data
                producerTask: pull-data
          parameters:
            pipelinechannel--gpu_image:
              componentInputParameter: gpu_image
            pipelinechannel--gpu_type:
              componentInputParameter: gpu_type
            pipelinechannel--gpus:
              componentInputParameter: gpus
            pipelinechannel--image:
              componentInputParameter: image
            pipelinechannel--pairs:
              componentInputParameter: pairs
            pipelinechannel--profile:
              componentInputParameter: profile
            pipelinechannel--training:
              componentInputParameter: training
        parameterIterator:
          itemInput: pipelinechannel--pairs-loop-item
          items:
            inputParameter: pipelinechannel--pairs
        taskInfo:
          name: for-loop-2
      package:
        cachingOptions: {}
        componentRef:
          name: comp-package
        dependentTasks:
        - register
        inputs:
          artifacts:
            winners:
              taskOutputArtifact:
                outputArtifactKey: winners
                producerTask: register
          parameters:
            base_image:
              runtimeValue:
                constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
            pipelinechannel--image:
              componentInputParameter: image
        retryPolicy:
          backoffDuration: 5s
          backoffFactor: 2.0
          backoffMaxDuration: 3600s
          maxRetryCount: 2
        taskInfo:
          name: package
      plan:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-plan
        inputs:
          parameters:
            attribution:
              componentInputParameter: attribution
            base_image:
              runtimeValue:
                constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
            methods:
              componentInputParameter: methods
            objectives:
              componentInputParameter: objectives
            pairs:
              componentInputParameter: pairs
            pipelinechannel--image:
              componentInputParameter: image
            profile:
              componentInputParameter: profile
            registry:
              componentInputParameter: registry
            release:
              componentInputParameter: release
            training:
              componentInputParameter: training
        retryPolicy:
          backoffDuration: 5s
          backoffFactor: 2.0
          backoffMaxDuration: 3600s
          maxRetryCount: 2
        taskInfo:
          name: plan
      pull-data:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-pull-data
        dependentTasks:
        - plan
        - resolve-revision
        inputs:
          parameters:
            base_image:
              runtimeValue:
                constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
            commit:
              taskOutputParameter:
                outputParameterKey: Output
                producerTask: resolve-revision
            pipelinechannel--image:
              componentInputParameter: image
            profile:
              componentInputParameter: profile
            remote:
              componentInputParameter: remote
            repository:
              componentInputParameter: repository
        retryPolicy:
          backoffDuration: 5s
          backoffFactor: 2.0
          backoffMaxDuration: 3600s
          maxRetryCount: 2
        taskInfo:
          name: pull-data
      register:
        cachingOptions: {}
        componentRef:
          name: comp-register
        dependentTasks:
        - for-loop-1
        - pull-data
        - report
        - resolve-revision
        inputs:
          artifacts:
            data:
              taskOutputArtifact:
                outputArtifactKey: data
                producerTask: pull-data
            models:
              taskOutputArtifact:
                outputArtifactKey: pipelinechannel--explain-model-model
                producerTask: for-loop-1
            results:
              taskOutputArtifact:
                outputArtifactKey: pipelinechannel--explain-model-results
                producerTask: for-loop-1
          parameters:
            attribution:
              componentInputParameter: attribution
            base_image:
              runtimeValue:
                constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
            commit:
              taskOutputParameter:
                outputParameterKey: Output
                producerTask: resolve-revision
            methods:
              componentInputParameter: methods
            pairs:
              componentInputParameter: pairs
            pipelinechannel--image:
              componentInputParameter: image
            profile:
              componentInputParameter: profile
            registry:
              componentInputParameter: registry
            training:
              componentInputParameter: training
        retryPolicy:
          backoffDuration: 5s
          backoffFactor: 2.0
          backoffMaxDuration: 3600s
          maxRetryCount: 2
        taskInfo:
          name: register
      report:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-report
        dependentTasks:
        - benchmark
        - for-loop-1
        - for-loop-2
        - pull-data
        - validate
        inputs:
          artifacts:
            baselines:
              taskOutputArtifact:
                outputArtifactKey: pipelinechannel--baselines-scores
                producerTask: for-loop-2
            data:
              taskOutputArtifact:
                outputArtifactKey: data
                producerTask: pull-data
            results:
              taskOutputArtifact:
                outputArtifactKey: pipelinechannel--explain-model-results
                producerTask: for-loop-1
            tables:
              taskOutputArtifact:
                outputArtifactKey: tables
                producerTask: benchmark
            validation:
              taskOutputArtifact:
                outputArtifactKey: validation
                producerTask: validate
          parameters:
            base_image:
              runtimeValue:
                constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
            pipelinechannel--image:
              componentInputParameter: image
            profile:
              componentInputParameter: profile
        retryPolicy:
          backoffDuration: 5s
          backoffFactor: 2.0
          backoffMaxDuration: 3600s
          maxRetryCount: 2
        taskInfo:
          name: report
      resolve-revision:
        cachingOptions: {}
        componentRef:
          name: comp-resolve-revision
        inputs:
          parameters:
            base_image:
              runtimeValue:
                constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
            pipelinechannel--image:
              componentInputParameter: image
            repository:
              componentInputParameter: repository
            revision:
              componentInputParameter: revision
        retryPolicy:
          backoffDuration: 5s
          backoffFactor: 2.0
          backoffMaxDuration: 3600s
          maxRetryCount: 2
        taskInfo:
          name: resolve-revision
      validate:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-validate
        dependentTasks:
        - pull-data
        inputs:
          artifacts:
            data:
              taskOutputArtifact:
                outputArtifactKey: data
                producerTask: pull-data
          parameters:
            base_image:
              runtimeValue:
                constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
            pipelinechannel--image:
              componentInputParameter: image
            profile:
              componentInputParameter: profile
        retryPolicy:
          backoffDuration: 5s
          backoffFactor: 2.0
          backoffMaxDuration: 3600s
          maxRetryCount: 2
        taskInfo:
          name: validate
  inputDefinitions:
    parameters:
      attribution:
        defaultValue: '{"integrated_gradients": {"layers": null, "steps": 8, "dev_rows":
          64, "test_rows": null}, "information_bottleneck": {"layers": [7, 9, 10,
          11], "steps": 50, "dev_rows": 32, "test_rows": 100}, "attention": {"layers":
          null, "dev_rows": 400, "test_rows": null}, "lime": {"steps": 200, "dev_rows":
          8, "test_rows": 50}, "lime_local": {"dev_rows": 8, "test_rows": 50}, "gradient_x_hidden":
          {"layers": null, "dev_rows": 400, "test_rows": null}, "attention_x_gradient":
          {"layers": null, "dev_rows": 400, "test_rows": null}, "similarity": {"layers":
          null, "dev_rows": 400, "test_rows": null}, "integrated_gradients_mean":
          {"layers": [9, 10, 11], "steps": 8, "dev_rows": 64, "protocol_rows": 200},
          "integrated_gradients_blank": {"layers": [9, 10, 11], "steps": 8, "dev_rows":
          64, "protocol_rows": 200}}'
        description: Each method's layers, steps and sample sizes, as in params.yaml.
        isOptional: true
        parameterType: STRING
      distil:
        defaultValue: false
        description: Also train a one-pass student on the release's pairs, and register
          it.
        isOptional: true
        parameterType: BOOLEAN
      gpu_image:
        description: The image for fine-tuning, from infra/cuda.Dockerfile. With no
          GPU, any.
        parameterType: STRING
      gpu_type:
        defaultValue: nvidia.com/gpu
        description: The name that the cluster gives to a GPU.
        isOptional: true
        parameterType: STRING
      gpus:
        defaultValue: 1.0
        description: GPUs for each fine-tuning step. 0 asks for none.
        isOptional: true
        parameterType: NUMBER_INTEGER
      image:
        description: The components' image, built from infra/Dockerfile. Never reuse
          a tag.
        parameterType: STRING
      methods:
        defaultValue:
        - integrated_gradients
        - information_bottleneck
        - attention
        - lime
        - gradient_x_hidden
        - attention_x_gradient
        - similarity
        description: The attributors to compare.
        isOptional: true
        parameterType: LIST
      objectives:
        defaultValue:
        - da
        - hter
        description: 'What the sentence models learn from: da, hter or both.'
        isOptional: true
        parameterType: LIST
      pairs:
        defaultValue:
        - ro-en
        description: Language pairs of MLQE-PE. Each gets its own models.
        isOptional: true
        parameterType: LIST
      profile:
        defaultValue: default
        description: A profile of params.yaml, such as smoke. What it sets wins over
          the values here.
        isOptional: true
        parameterType: STRING
      registry:
        defaultValue: '{"name": "qelens", "pearson_margin": 0.01}'
        description: The name to register under, and how far a new champion's Pearson
          may fall.
        isOptional: true
        parameterType: STRING
      release:
        defaultValue: '{"pairs": ["ro-en", "et-en", "ne-en", "si-en", "ru-en", "en-de",
          "en-zh"], "aligner": {"name": "sentence-transformers/LaBSE", "revision":
          "836121a0533e5664b21c7aacc5d22951f2b8b25b"}, "aligner_layer": 8, "mixture_rows":
          350, "sharpness": 1.5, "synthetic_rows": {"teacher": 350, "student": 450},
          "negated_rows": 0, "worsened_rows": 0, "post_edit_weight": {"teacher": 1,
          "student": 0.25}, "teacher": {"encoder": {"name": "FacebookAI/xlm-roberta-base",
          "revision": "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089"}, "blocks": 9, "frozen_blocks":
          4, "separate_blocks": 7, "adapter_rank": 32, "epochs": 1, "batch_size":
          16, "learning_rate": 0.0009, "word_weight": 10, "warmup": 0.04, "rows":
          null, "dev_rows": 200}, "real_copies": 1, "attention_signal": true, "student_rows":
          {"si-en": 2500, "ru-en": 3500, "en-de": 3000, "en-zh": 3000}, "student":
          {"encoder": {"name": "FacebookAI/xlm-roberta-base", "revision": "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089"},
          "blocks": 9, "frozen_blocks": 4, "separate_blocks": 7, "adapter_rank": 32,
          "epochs": 1, "batch_size": 24, "learning_rate": 0.0006, "word_weight": 6,
          "warmup": 0.04, "rows": null, "dev_rows": 200, "seed": 1}, "calibration_rows":
          600, "behaviour_rows": 60}'
        description: The teacher's and the student's settings, as in params.yaml.
        isOptional: true
        parameterType: STRING
      remote:
        defaultValue: ''
        description: 'The DVC remote: a folder or an s3:// URL. If empty, the repository''s
          default.'
        isOptional: true
        parameterType: STRING
      repository:
        description: The git repository whose dvc.lock names the data.
        parameterType: STRING
      revision:
        defaultValue: HEAD
        description: The branch, tag or commit to take the data from.
        isOptional: true
        parameterType: STRING
      training:
        defaultValue: '{"encoder": {"name": "FacebookAI/xlm-roberta-base", "revision":
          "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089"}, "frozen_blocks": 3, "adapter_rank":
          16, "epochs": 2, "batch_size": 16, "learning_rate": 0.0005, "tags_learning_rate":
          0.0015, "word_weight": 40, "partial_copies": 0, "rows": null, "dev_rows":
          500, "seed": 0}'
        description: The encoder, epochs, batch size and learning rate, as in params.yaml.
        isOptional: true
        parameterType: STRING
  outputDefinitions:
    artifacts:
      bentos:
        artifactType:
          schemaTitle: system.Artifact
          schemaVersion: 0.0.1
      metrics:
        artifactType:
          schemaTitle: system.Metrics
          schemaVersion: 0.0.1
      page:
        artifactType:
          schemaTitle: system.HTML
          schemaVersion: 0.0.1
      registration:
        artifactType:
          schemaTitle: system.Markdown
          schemaVersion: 0.0.1
      summary:
        artifactType:
          schemaTitle: system.Markdown
          schemaVersion: 0.0.1
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
---
platforms:
  kubernetes:
    deploymentSpec:
      executors:
        exec-pull-data:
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
        exec-register:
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
        exec-register-student:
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
