version: v2
modules:
  - path: proto
lint:
  use:
    - STANDARD
    - COMMENT_SERVICE
    - COMMENT_RPC
    - COMMENT_MESSAGE
    - COMMENT_ENUM
  except:
    # The services are named for what they are: flotilla.v1.Scheduler.
    - SERVICE_SUFFIX
  ignore_only:
    # ScheduleMany streams the messages of Schedule.
    RPC_REQUEST_RESPONSE_UNIQUE: [proto/flotilla/v1/scheduler.proto]
    RPC_REQUEST_STANDARD_NAME: [proto/flotilla/v1/scheduler.proto]
    RPC_RESPONSE_STANDARD_NAME: [proto/flotilla/v1/scheduler.proto]
breaking:
  use:
    - FILE
